#define INTERPOLEARN_ISA baseline
#define INTERPOLEARN_ISA_NAME "baseline"
#define INTERPOLEARN_LANES 2
#include "linalg/kernels_table.h"
