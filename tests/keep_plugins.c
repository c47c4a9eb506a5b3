// Preloaded in tests under LeakSanitizer. Open MPI unloads its plug-ins at the end, after which
// their leaks have no name for leaks.supp to match.
int dlclose(void* library) {
  (void)library;
  return 0;
}
