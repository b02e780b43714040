#pragma once

#include <string>

// Made from the operators' own descriptions.
namespace weir {

/// In Markdown.
std::string operatorReference();
/// The JSON Schema of a pipeline file, for editors.
std::string pipelineSchema();

}  // namespace weir
