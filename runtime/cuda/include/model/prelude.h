// The part of <cuda_runtime.h> that is precompiled.
#ifndef __TURNSTILE_PRELUDE
#define __TURNSTILE_PRELUDE

#ifdef __TS_TOOLKIT
#include "toolkit.h"
#else
#include "host_api.h"
#include "host_overloads.h"
#endif

#include "atomics.h"
#include "clusters.h"
#include "library.h"
#include "numbers/bits.h"
#include "numbers/maths.h"
#include "older_names.h"
#include "ordered_atomics.h"
#include "threads.h"
#include "unmodelled_intrinsics.h"
#include "vectors.h"
#include "warps.h"

#endif
