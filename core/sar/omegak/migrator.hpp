#pragma once

namespace cw::sar {

class MigrationPlan;

/// What a back end does for omega-k.
class Migrator {
public:
    virtual ~Migrator() = default;
};

} // namespace cw::sar
