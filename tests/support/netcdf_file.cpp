#include "tests/support/netcdf_file.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "tests/support/scratch.hpp"

namespace landio::test {
namespace {

std::vector<std::string> names_of(int count, const std::function<int(int, char*)>& inquire) {
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) {
    std::array<char, NC_MAX_NAME + 1> name{};
    nc_check(inquire(i, name.data()));
    names.emplace_back(name.data());
  }
  return names;
}

std::vector<std::string> sorted(std::vector<std::string> names) {
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace

void nc_check(int status, const std::string& subject) {
  if (status != NC_NOERR) throw std::runtime_error(subject + ": " + nc_strerror(status));
}

NetcdfFile::NetcdfFile(std::string path, int mode) : path_(std::move(path)) {
  nc_check(nc_open(path_.c_str(), mode, &id_), path_);
}

NetcdfFile::~NetcdfFile() {
  nc_close(id_);
}

int NetcdfFile::id(const std::string& variable) const {
  int result = NC_GLOBAL;
  if (!variable.empty()) {
    nc_check(nc_inq_varid(id_, variable.c_str(), &result), variable + " in " + path_);
  }
  return result;
}

int NetcdfFile::format() const {
  int result = 0;
  nc_check(nc_inq_format(id_, &result));
  return result;
}

std::size_t NetcdfFile::length(const std::string& dimension) const {
  int dimension_id = 0;
  std::size_t result = 0;
  nc_check(nc_inq_dimid(id_, dimension.c_str(), &dimension_id), dimension + " in " + path_);
  nc_check(nc_inq_dimlen(id_, dimension_id, &result));
  return result;
}

std::vector<std::string> NetcdfFile::variables() const {
  int total = 0;
  nc_check(nc_inq_nvars(id_, &total));
  return names_of(total, [&](int i, char* name) { return nc_inq_varname(id_, i, name); });
}

bool NetcdfFile::has(const std::string& variable) const {
  int unused = 0;
  return nc_inq_varid(id_, variable.c_str(), &unused) == NC_NOERR;
}

nc_type NetcdfFile::type(const std::string& variable) const {
  nc_type result = NC_NAT;
  nc_check(nc_inq_vartype(id_, id(variable), &result));
  return result;
}

std::vector<std::string> NetcdfFile::dimensions(const std::string& variable) const {
  int total = 0;
  std::array<int, NC_MAX_VAR_DIMS> ids{};
  nc_check(nc_inq_var(id_, id(variable), nullptr, nullptr, &total, ids.data(), nullptr));
  return names_of(total, [&](int i, char* name) { return nc_inq_dimname(id_, ids.at(i), name); });
}

std::vector<std::size_t> NetcdfFile::shape(const std::string& variable) const {
  std::vector<std::size_t> lengths;
  for (const auto& dimension : dimensions(variable)) lengths.push_back(length(dimension));
  return lengths;
}

std::size_t NetcdfFile::count(const std::string& variable) const {
  const auto lengths = shape(variable);
  return std::accumulate(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies<>());
}

std::size_t NetcdfFile::width(nc_type type) const {
  std::size_t result = 0;
  nc_check(nc_inq_type(id_, type, nullptr, &result));
  return result;
}

std::vector<double> NetcdfFile::values(const std::string& variable) const {
  std::vector<double> result(count(variable));
  if (!result.empty()) nc_check(nc_get_var_double(id_, id(variable), result.data()), variable);
  return result;
}

double NetcdfFile::value_at(const std::string& variable,
                            const std::vector<std::size_t>& index) const {
  double result = 0;
  nc_check(nc_get_var1_double(id_, id(variable), index.data(), &result), variable);
  return result;
}

std::string NetcdfFile::bytes(const std::string& variable) const {
  std::string result(count(variable) * width(type(variable)), '\0');
  nc_check(nc_get_var(id_, id(variable), result.data()), variable);
  return result;
}

std::vector<std::string> NetcdfFile::strings(const std::string& variable) const {
  const std::string all = bytes(variable);
  const std::size_t row_length = shape(variable).back();
  std::vector<std::string> rows;
  for (std::size_t at = 0; at < all.size(); at += row_length) {
    const std::string row = all.substr(at, row_length);
    rows.push_back(row.substr(0, row.find_last_not_of(std::string(" \0", 2)) + 1));
  }
  return rows;
}

std::vector<std::string> NetcdfFile::attributes(const std::string& variable) const {
  int total = 0;
  const int owner = id(variable);
  nc_check(nc_inq_varnatts(id_, owner, &total));
  return names_of(total, [&](int i, char* name) { return nc_inq_attname(id_, owner, i, name); });
}

bool NetcdfFile::has(const std::string& variable, const std::string& attribute) const {
  return nc_inq_att(id_, id(variable), attribute.c_str(), nullptr, nullptr) == NC_NOERR;
}

nc_type NetcdfFile::type(const std::string& variable, const std::string& attribute) const {
  nc_type result = NC_NAT;
  nc_check(nc_inq_atttype(id_, id(variable), attribute.c_str(), &result),
           variable + ":" + attribute + " in " + path_);
  return result;
}

std::string NetcdfFile::text(const std::string& variable, const std::string& attribute) const {
  const std::size_t value_bytes = width(type(variable, attribute));
  std::size_t total = 0;
  nc_check(nc_inq_attlen(id_, id(variable), attribute.c_str(), &total));
  std::string result(total * value_bytes, '\0');
  nc_check(nc_get_att(id_, id(variable), attribute.c_str(), result.data()));
  return result;
}

double NetcdfFile::number(const std::string& variable, const std::string& attribute) const {
  std::vector<double> result(text(variable, attribute).size());
  nc_check(nc_get_att_double(id_, id(variable), attribute.c_str(), result.data()), attribute);
  return result.at(0);
}

void expect_same_variables(const std::string& path, const std::string& other_path) {
  SCOPED_TRACE(path + " against " + other_path);
  const NetcdfFile file(path);
  const NetcdfFile other(other_path);
  ASSERT_EQ(sorted(file.variables()), sorted(other.variables()));
  for (const auto& name : file.variables()) {
    ASSERT_EQ(file.dimensions(name), other.dimensions(name)) << name;
    ASSERT_EQ(file.shape(name), other.shape(name)) << name;
    ASSERT_EQ(file.type(name), other.type(name)) << name;
    ASSERT_TRUE(file.bytes(name) == other.bytes(name)) << name << " differs";
    ASSERT_EQ(sorted(file.attributes(name)), sorted(other.attributes(name))) << name;
    for (const auto& attribute : file.attributes(name)) {
      ASSERT_EQ(file.text(name, attribute), other.text(name, attribute))
          << name << ":" << attribute;
    }
  }
}

void expect_same_files(const std::string& folder, const std::string& other_folder,
                       const std::string& part) {
  const auto names = names_in(folder, part);
  ASSERT_FALSE(names.empty()) << "no " << part << " in " << folder;
  ASSERT_EQ(names, names_in(other_folder, part));
  for (const auto& name : names) {
    expect_same_variables(folder + "/" + name, other_folder + "/" + name);
  }
}

}  // namespace landio::test
