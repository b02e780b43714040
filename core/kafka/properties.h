#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::kafka {

struct Property {
    std::string name;
    std::string value;
    int line = 0;  ///< Where it starts, from 1.
};

/// Reads the text of a Java properties file. Any text is valid. Values are trimmed, as Kafka's clients do.
std::vector<Property> parseProperties(std::string_view text);

}  // namespace weir::kafka
