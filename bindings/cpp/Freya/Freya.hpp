// Fra for C++20: include this alone. docs/cpp.md is the guide. Failures throw fra::Error.
#pragma once

#include <glm/gtc/matrix_transform.hpp>

#include "Application.hpp"
#include "Library.hpp"
#include "Model.hpp"
#include "NodeTree.hpp"
#include "RayCaster.hpp"
