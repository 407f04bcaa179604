// PTX's griddepcontrol.
#include "../common/overlap.h"

extern "C" void __ts_ptx_griddepcontrol_wait() {
  if (!__cudart::launchesMayOverlap()) return;
  if (const __ts_task overlapped = __ts_locate_pointer(__TS_CONTEXT)) __ts_join(overlapped);
}

extern "C" void __ts_ptx_griddepcontrol_launch_dependents() {
  if (__cudart::launchesMayOverlap()) __ts_signal();
}
