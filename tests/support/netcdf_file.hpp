#pragma once

#include <netcdf.h>

#include <cstdint>
#include <string>
#include <vector>

namespace landio::test {

/// Throws unless `status` is NetCDF-C's success.
void nc_check(int status, const std::string& subject = {});

/// The independent reader: NetCDF-C and none of landio. What is not there throws.
/// The variable "" stands for the file's own attributes.
class NetcdfFile {
 public:
  explicit NetcdfFile(std::string path, int mode = NC_NOWRITE);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] int id(const std::string& variable) const;
  [[nodiscard]] int format() const;
  [[nodiscard]] std::size_t length(const std::string& dimension) const;

  [[nodiscard]] std::vector<std::string> variables() const;
  [[nodiscard]] bool has(const std::string& variable) const;
  [[nodiscard]] nc_type type(const std::string& variable) const;
  [[nodiscard]] std::vector<std::string> dimensions(const std::string& variable) const;
  [[nodiscard]] std::vector<std::size_t> shape(const std::string& variable) const;

  [[nodiscard]] std::vector<double> values(const std::string& variable) const;
  [[nodiscard]] double value_at(const std::string& variable,
                                const std::vector<std::size_t>& index) const;
  /// The rows of a character array, without padding.
  [[nodiscard]] std::vector<std::string> strings(const std::string& variable) const;
  [[nodiscard]] std::string bytes(const std::string& variable) const;

  [[nodiscard]] std::vector<std::string> attributes(const std::string& variable) const;
  [[nodiscard]] bool has(const std::string& variable, const std::string& attribute) const;
  [[nodiscard]] nc_type type(const std::string& variable, const std::string& attribute) const;
  /// The bytes of an attribute of any type.
  [[nodiscard]] std::string text(const std::string& variable, const std::string& attribute) const;
  [[nodiscard]] double number(const std::string& variable, const std::string& attribute) const;

 private:
  [[nodiscard]] std::size_t count(const std::string& variable) const;
  [[nodiscard]] std::size_t width(nc_type type) const;

  std::string path_;
  int id_ = -1;
};

/// The same variables, with the same shapes, attributes and bits.
void expect_same_variables(const std::string& path, const std::string& other_path);
/// Both folders hold the same files whose names contain `part`, and at least one.
void expect_same_files(const std::string& folder, const std::string& other_folder,
                       const std::string& part = ".nc");

}  // namespace landio::test
