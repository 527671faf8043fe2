// RcppParallel 5 uses std::iterator, which C++17 deprecates; its warnings are not ours to mend.
#pragma once
#pragma GCC system_header

#include <RcppParallel.h>
