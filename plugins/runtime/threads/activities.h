#pragma once

#include <services/activities.h>

namespace krait {

extern const ActivitiesService activities_table;

}  // namespace krait
