// The quick ways that fast backends share. Each handles the common case of an operation in line,
// and says so if it cannot.
#pragma once

#include <layouts/shortcuts/attributes.h>
#include <layouts/shortcuts/calls.h>
#include <layouts/shortcuts/containers.h>
#include <layouts/shortcuts/operators.h>
