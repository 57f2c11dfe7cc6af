// What every file of the object model starts from.
#pragma once

#include <layouts/driver.h>

#include <algorithm>
#include <string>
#include <vector>

#include "calls/specials.h"
#include "memory/lifetime.h"
#include "types/attributes.h"
#include "types/definition.h"
