#pragma once

// Ways to read an option's values.

#include "core/scenario/field.hpp"

#include <CLI/App.hpp>

namespace cw::app {

/// An option that takes one value each time it is given.
void addRepeated(CLI::App& app, const std::string& name, const std::string& placeholder,
                 const std::function<void(const std::string&)>& take, const std::string& help);

/// An option that is read, and refused, in the same way as a scenario's field.
void addChecked(CLI::App& app, const Field& field, const std::function<void(const Value&)>& take);

void addCount(CLI::App& app, const std::string& name, int& count, int most,
              const std::string& help);

void addQuantity(CLI::App& app, const Field& field, double& quantity);

/// From 1 kbit/s up, such as 10Gbit/s or 10G.
void addBitRate(CLI::App& app, const std::string& name, double& rate, const std::string& help);

} // namespace cw::app
