# A job runs in a copy of inputs/ and of the stored outputs of the job that it comes `after`.
# Its command starts with a file of hosts/, or with `landio`. `stdout` names a file to keep that in.
cpp-startup: {ranks: 3, command: host.cpp cpp-startup.yaml 36}
cpp-continue: {ranks: 2, command: host.cpp cpp-continue.yaml 60, after: cpp-startup}
cpp-branch: {ranks: 4, command: host.cpp cpp-branch.yaml 40, after: cpp-startup}
cpp-finidat: {ranks: 1, command: host.cpp cpp-finidat.yaml 2, after: cpp-startup}
c-startup: {ranks: 2, command: host.c c-startup.yaml 25}
c-continue: {ranks: 3, command: host.c c-continue.yaml 45, after: c-startup}
fortran-startup: {ranks: 2, command: host.f90 fortran-startup.yaml 14}
fortran-continue: {ranks: 1, command: host.f90 fortran-continue.yaml 20, after: fortran-startup}
plan:
  command: >
    landio plan plan.yaml --fields cpp.elm.fields.yaml --domain domain.nc --years 2 --dt 3600
    --ranks 2 --start 2000-02-28 --calendar gregorian --json
  after: cpp-startup
  stdout: plan.json
check: {command: landio check c-startup.yaml --group land --dt 86400}
convert: {command: landio convert user_nl_elm, stdout: converted.yaml}
verify: {command: landio verify rpointer.lnd_0001, after: fortran-startup}
