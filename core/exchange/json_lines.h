#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <string>

#include "core/base/result.h"
#include "core/value/value.h"

namespace weir {

/// Reads a file with one JSON object a line, in constant memory. It passes over empty lines.
class JsonLines {
public:
    static constexpr std::size_t kMaxLineBytes = 128 << 20;

    /// The path `-` is standard input.
    static Result<JsonLines> open(const std::filesystem::path& path);
    static JsonLines ofText(std::string text, std::string name);

    /// The next object, in `arena`; null at the end.
    Result<Value> next(Arena& arena);
    /// Goes to the next line without parsing it. False at the end.
    Result<bool> nextText();
    /// The line that was last read.
    [[nodiscard]] std::string_view text() const { return line_; }
    [[nodiscard]] std::int64_t number() const { return number_; }
    /// An error that names the file and that line.
    [[nodiscard]] std::unexpected<Error> refuse(std::string_view cause) const {
        return fail(name_, ": line ", number_, ": ", cause);
    }

private:
    JsonLines(std::unique_ptr<std::istream> input, std::string name)
        : input_(std::move(input)), name_(std::move(name)) {}
    Result<bool> readLine();

    std::unique_ptr<std::istream> input_;
    std::string name_;
    std::vector<char> buffer_ = std::vector<char>(1 << 12);
    std::string_view line_;
    std::int64_t number_ = 0;
};

/// Sorts an object's fields by `names`, whatever their letter case. Absent ones stay null. Others are an error.
Status pickFields(Value object, std::span<const std::string_view> names, std::span<const Value*> found);

}  // namespace weir
