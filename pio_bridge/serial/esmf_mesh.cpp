#include "pio_bridge/serial/esmf_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "core/errors.hpp"
#include "core/sphere.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// Few, since the nodes of a block of elements may lie anywhere in the file.
constexpr std::int64_t nodes_per_read = 1 << 12;
// Every element gets as many corners as the largest, so a block's memory grows with this.
constexpr std::int64_t most_corners = 256;

const Variable* mesh_part(const SerialFile& file, std::string_view name) {
  if (const Variable* variable = file.schema().find_variable(name)) return variable;
  fail(ErrorKind::bad_file,
       "{} has no {}; an ESMF mesh needs nodeCoords, elementConn and numElementConn", file.path(),
       name);
}

[[noreturn]] void fail_shape(const SerialFile& file, const Variable& variable,
                             std::string_view wanted) {
  fail(ErrorKind::bad_file, "variable '{}' of {} is on ({}); an ESMF mesh must have it on {}",
       variable.name, file.path(), joined(variable.dimensions, ", "), wanted);
}

// The number of pairs of longitude and latitude that it holds.
std::int64_t pairs_in(const SerialFile& file, const Variable& coordinates) {
  const auto shape = file.schema().shape(coordinates);
  if (shape.size() != 2 || shape[1] != 2) fail_shape(file, coordinates, "a list, and coordDim = 2");
  const std::string units = plain_units(coordinates);
  if (units.empty() || units.starts_with("deg") || units.starts_with("rad")) return shape[0];
  fail(ErrorKind::bad_file, "variable '{}' of {} has units '{}'; give it in degrees or radians",
       coordinates.name, file.path(), coordinates.attributes.text("units"));
}

}  // namespace

EsmfMesh::EsmfMesh(const SerialFile& file)
    : file_(file),
      nodes_(mesh_part(file, "nodeCoords")),
      connections_(mesh_part(file, "elementConn")),
      counts_(mesh_part(file, "numElementConn")),
      centres_(file.schema().find_variable("centerCoords")),
      node_count_(pairs_in(file, *nodes_)),
      elements_(file.schema().values(*counts_)) {
  if (counts_->dimensions.size() != 1) fail_shape(file, *counts_, "(elementCount)");
  if (centres_ != nullptr && pairs_in(file, *centres_) != elements_) {
    fail_shape(file, *centres_, "(elementCount, coordDim)");
  }
  const auto shape = file.schema().shape(*connections_);
  if (shape.size() == 2 && shape[0] == elements_) row_length_ = shape[1];
  for (std::int64_t block = 0; block * points_per_block < elements_; ++block) {
    const auto counts = counts_in(block);
    corners_ = std::max(corners_, std::ranges::max(counts));
    block_starts_.push_back(block_starts_.back() +
                            (row_length_ > 0 ? row_length_ * std::ssize(counts)
                                             : std::reduce(counts.begin(), counts.end())));
  }
  if (block_starts_.back() != file.schema().values(*connections_)) {
    fail_shape(
        file, *connections_,
        "(elementCount, maxNodePElement), or on a list as long as the sum of numElementConn");
  }
  for (std::int64_t block = 0; block + 1 < std::ssize(block_starts_); ++block) {
    static_cast<void>(nodes_in(block));  // It checks them.
  }
}

std::vector<std::int64_t> EsmfMesh::counts_in(std::int64_t block) const {
  const std::int64_t first = block * points_per_block;
  const std::int64_t most = row_length_ > 0 ? std::min(row_length_, most_corners) : most_corners;
  std::vector<std::int64_t> counts;
  for (const double count :
       read_known(file_, *counts_, first, std::min(points_per_block, elements_ - first))) {
    if (!std::isgreaterequal(count, 1.0) || count > static_cast<double>(most)) {
      fail(ErrorKind::bad_file,
           "numElementConn of {} is {} at element {} (from 1); give each element 1 to {} nodes",
           file_.path(), count, first + std::ssize(counts) + 1, most);
    }
    counts.push_back(static_cast<std::int64_t>(count));
  }
  return counts;
}

std::vector<std::int64_t> EsmfMesh::nodes_in(std::int64_t block) const {
  const double first_number = connections_->attributes.number("start_index").value_or(1);
  const auto polygon_break = connections_->attributes.number("polygon_break_value");
  const auto numbers = read_known(file_, *connections_, block_starts_[block],
                                  block_starts_[block + 1] - block_starts_[block]);
  std::vector<std::int64_t> nodes;
  std::int64_t element = block * points_per_block;
  std::int64_t at = 0;
  for (const std::int64_t count : counts_in(block)) {
    const auto own = std::span(numbers).subspan(at, count);
    const std::size_t end = nodes.size() + corners_;
    if (polygon_break && std::ranges::count(own, *polygon_break) > 0) nodes.resize(end, no_node);
    for (auto number = own.begin(); number != own.end() && nodes.size() < end; ++number) {
      const bool is_padding = number != own.begin() && (std::isnan(*number) || *number == -1);
      if (is_padding) continue;
      const double node = *number - first_number;
      if (!std::isgreaterequal(node, 0.0) || node >= static_cast<double>(node_count_)) {
        fail(ErrorKind::bad_file,
             "elementConn of {} gives element {} (from 1) the node {}, but the {} nodes count from "
             "{}; mend it, or its attribute start_index",
             file_.path(), element + 1, *number, node_count_, first_number);
      }
      nodes.push_back(static_cast<std::int64_t>(node));
    }
    nodes.resize(end, nodes.back());
    at += row_length_ > 0 ? row_length_ : count;
    ++element;
  }
  return nodes;
}

LatLons EsmfMesh::read_pairs(const Variable& variable, std::int64_t first,
                             std::int64_t count) const {
  const auto pairs = read_known(file_, variable, 2 * first, 2 * count);
  const double unit = degrees_per_unit(variable);
  LatLons places;
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    places.lon.push_back(pairs[at] * unit);
    places.lat.push_back(pairs[at + 1] * unit);
  }
  return places;
}

LatLons EsmfMesh::corners_in(std::int64_t block) const {
  const auto nodes = nodes_in(block);
  std::vector<std::pair<std::int64_t, std::size_t>> by_node;
  for (std::size_t corner = 0; corner < nodes.size(); ++corner) {
    if (nodes[corner] != no_node) by_node.emplace_back(nodes[corner], corner);
  }
  std::ranges::sort(by_node);
  const std::vector unknown(nodes.size(), std::numeric_limits<double>::quiet_NaN());
  LatLons corners{unknown, unknown};
  LatLons held;
  std::int64_t first = 0;
  for (const auto& [node, corner] : by_node) {
    if (node >= first + std::ssize(held.lat)) {
      first = node;
      held = read_pairs(*nodes_, first, std::min(nodes_per_read, node_count_ - first));
    }
    corners.lat[corner] = held.lat[node - first];
    corners.lon[corner] = held.lon[node - first];
  }
  return corners;
}

LatLons EsmfMesh::centres_in(std::int64_t block) const {
  const std::int64_t first = block * points_per_block;
  const std::int64_t count = std::min(points_per_block, elements_ - first);
  if (centres_ != nullptr) return read_pairs(*centres_, first, count);
  const LatLons corners = corners_in(block);
  LatLons means;
  for (std::int64_t at = 0; at < count * corners_; at += corners_) {
    add_mean(std::span(corners.lat).subspan(at, corners_),
             std::span(corners.lon).subspan(at, corners_), means);
  }
  return means;
}

}  // namespace landio
