// A PostgreSQL 18 that was built against glibc 2.25 or older, as conda-forge's is, includes this
// header. Later glibc has its contents in locale.h.
#pragma once

#include <locale.h>
