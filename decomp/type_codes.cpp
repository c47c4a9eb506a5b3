#include "decomp/type_codes.hpp"

#include <algorithm>
#include <array>

#include "core/views.hpp"

namespace landio {
namespace {

// A sorted set of fixed size, which a reduction can carry. Once it is over the limit, which codes
// it holds no longer matters.
struct CodeSet {
  std::int32_t size = 0;
  std::array<std::int32_t, max_type_codes + 1> codes{};

  [[nodiscard]] bool is_over_limit() const { return size > max_type_codes; }
  [[nodiscard]] std::span<const std::int32_t> members() const {
    return std::span(codes).first(size);
  }

  void insert(std::span<const std::int32_t> more) {
    for (const std::int32_t code : more) {
      if (is_over_limit()) return;
      auto* end = codes.data() + size;
      auto* place = std::lower_bound(codes.data(), end, code);
      if (place != end && *place == code) continue;
      std::copy_backward(place, end, end + 1);
      *place = code;
      ++size;
    }
  }
};

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature.
void unite_code_sets(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) {
    static_cast<CodeSet*>(into)[i].insert(static_cast<const CodeSet*>(from)[i].members());
  }
}

void unite_over_ranks(const Communicator& comm, CodeSet& set) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op unite = MPI_OP_NULL;
  MPI_Type_contiguous(sizeof(CodeSet) / sizeof(std::int32_t), MPI_INT32_T, &type);
  MPI_Type_commit(&type);
  MPI_Op_create(unite_code_sets, 1, &unite);
  MPI_Allreduce(MPI_IN_PLACE, &set, 1, type, unite, comm.handle());
  MPI_Op_free(&unite);
  MPI_Type_free(&type);
}

}  // namespace

std::map<std::int32_t, std::string> gather_types(const Communicator& comm, const LevelMap& level,
                                                 const std::map<std::int32_t, std::string>& names) {
  CodeSet set;
  if (level.changing_type) {
    set.insert(to_vector<std::int32_t>(*level.changing_type));
    for (const auto& [code, name] : names) set.insert({&code, 1});
  } else {
    set.insert(*level.type);
  }
  unite_over_ranks(comm, set);
  std::map<std::int32_t, std::string> types;
  if (set.is_over_limit()) return types;
  for (const std::int32_t code : set.members()) {
    types[code] = names.contains(code) ? names.at(code) : "";
  }
  return types;
}

}  // namespace landio
