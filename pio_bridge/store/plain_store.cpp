#include "pio_bridge/store/plain_store.hpp"

#include <fcntl.h>

#include <algorithm>

namespace landio {
namespace {

// Smaller batches wait for the next, so that a small record takes one write.
constexpr std::int64_t small_batch_bytes = 1 << 16;

// Most pieces go on where the last one ended, in memory and in the file.
void append_piece(std::vector<FilePiece>& pieces, FilePiece piece) {
  if (!pieces.empty()) {
    auto& [offset, bytes] = pieces.back();
    if (offset + std::ssize(bytes) == piece.offset &&
        bytes.data() + bytes.size() == piece.bytes.data()) {
      bytes = {bytes.data(), bytes.size() + piece.bytes.size()};
      return;
    }
  }
  pieces.push_back(piece);
}

}  // namespace

template <class Action>
void PlainStore::with_file(int file, const Action& action) {
  if (only_file_) return action(*only_file_);
  Descriptor opened(layout_.files[file].path, flags_);
  action(opened);
  opened.close();
}

// Calls visit(file, offset, bytes before, bytes) for each stretch of a file that the block fills.
template <class Visit>
void PlainStore::for_each_stretch(const Block& block, std::int64_t record,
                                  const Visit& visit) const {
  const auto& [width, count, has_records, copies] = layout_.variables[block.variable];
  for (const FileLayout::Copy& copy : copies) {
    if (block.goes_to != nullptr && !(*block.goes_to)(copy.file)) continue;
    const std::int64_t stride = has_records ? layout_.files[copy.file].layout.record_bytes : 0;
    std::int64_t begin = copy.offset + record * stride;
    std::int64_t first = block.first;
    if (first >= count) {
      begin += first / count * stride;
      first %= count;
    }
    for (std::int64_t done = 0; done < block.count; first = 0, begin += stride) {
      const std::int64_t length = std::min(block.count - done, count - first);
      visit(copy.file, begin + first * width, done * width, length * width);
      done += length;
    }
  }
}

void PlainStore::create(const std::map<int, std::string>& headers) {
  for (const auto& [file, header] : headers)
    write_pieces(layout_.files[file].path, {{0, header}}, true);
}

void PlainStore::open(Access access) {
  flags_ = access == Access::write ? O_RDWR : O_RDONLY;
  if (layout_.files.size() == 1) only_file_.emplace(layout_.files.front().path, flags_);
  held_.resize(layout_.files.size());
}

void PlainStore::begin_batch(std::int64_t bytes) {
  if (held_bytes_ >= small_batch_bytes) write_held();
  if (bytes <= std::ssize(room_)) return;
  write_held();
  bytes += small_batch_bytes;
  room_ = {buffer_.reserve(bytes), static_cast<std::size_t>(bytes)};
}

std::int64_t PlainStore::write(std::span<const Block> blocks, std::int64_t record) {
  std::int64_t written = 0;
  for (const Block& block : blocks) {
    const std::int64_t width = layout_.variables[block.variable].width;
    const char* swapped = room_.data();
    copy_swapped(block.data, room_.data(), block.count, width);
    room_ = room_.subspan(block.count * width);
    held_bytes_ += block.count * width;
    for_each_stretch(block, record, [&](int file, auto offset, auto before, auto bytes) {
      append_piece(held_[file], {offset, std::string_view(swapped + before, bytes)});
      written += bytes;
    });
  }
  return written;
}

void PlainStore::end_batch() {
  if (!late_ && held_bytes_ >= small_batch_bytes) write_held();
}

void PlainStore::write_held() {
  for (int file = 0; file < std::ssize(held_) && held_bytes_ > 0; ++file) {
    if (held_[file].empty()) continue;
    with_file(file, [&](const Descriptor& opened) { opened.write(held_[file]); });
    held_[file].clear();
  }
  room_ = {room_.data() - held_bytes_, room_.size() + held_bytes_};
  held_bytes_ = 0;
}

// Each part-filled file has a store, so none keeps a large buffer between records.
void PlainStore::flush() {
  write_held();
  if (std::ssize(room_) < 2 * small_batch_bytes) return;
  buffer_ = {};
  room_ = {};
}

void PlainStore::write_header(int file, std::int64_t offset, std::string_view bytes) {
  with_file(file, [&](const Descriptor& opened) { opened.write(offset, bytes); });
}

void PlainStore::read(std::span<const Block> blocks) {
  for (const Block& block : blocks) {
    for_each_stretch(block, 0, [&](int file, auto offset, auto before, auto bytes) {
      with_file(file, [&](const Descriptor& opened) {
        opened.fill(offset, std::span(block.data + before, bytes));
      });
    });
    copy_swapped(block.data, block.data, block.count, layout_.variables[block.variable].width);
  }
}

void PlainStore::sync() {
  for (int file = 0; file < std::ssize(layout_.files); ++file)
    with_file(file, [](const Descriptor& opened) { opened.sync(); });
}

void PlainStore::close() {
  if (only_file_) only_file_->close();
}

}  // namespace landio
