// The limits of a device.
#pragma once

#include "models.h"

namespace __cudart {

inline constexpr unsigned maxBlockThreads = 1024;
inline constexpr unsigned lanesInWarp = 32;  // on NVIDIA's GPUs
inline constexpr unsigned maxGridWidth = 0x7FFF'FFFF;
inline constexpr unsigned maxGridHeight = 0xFFFF;
inline constexpr unsigned maxPendingLaunches = 2048;  // from device code
inline constexpr int firstWithClusters = 900;         // and with tensor maps and overlapping launches
inline constexpr unsigned portableClusterBlocks = 8;
inline constexpr size_t maxPitch = 0x7FFF'FFFF;

inline bool isNvidiaBefore(int architecture) { return !__ts_is_amd() && int(__ts_architecture()) < architecture; }
inline bool isNvidiaFrom(int architecture) { return !__ts_is_amd() && !isNvidiaBefore(architecture); }
inline size_t textureAlignment() { return __ts_is_amd() ? 256 : 512; }
inline size_t texturePitchAlignment() { return __ts_is_amd() ? 256 : 32; }
inline unsigned maxBlockDepth() { return __ts_is_amd() ? maxBlockThreads : 64; }
inline size_t maxSharedBytes() { return model().blockSharedKiB * 1024; }
// AMD has nothing to opt into.
inline size_t defaultSharedBytes() { return __ts_is_amd() ? maxSharedBytes() : 48 * 1024; }
// What the driver takes of each block.
inline size_t reservedSharedBytes() { return __ts_is_amd() || isNvidiaBefore(800) ? 0 : 1024; }
inline size_t memoryBytes() { return model().memoryGiB << 30; }
// What a kernel can opt into. Only the GPUs for data centres go beyond the portable size.
inline unsigned maxClusterBlocks() { return __ts_architecture() < 1100 ? 16 : portableClusterBlocks; }
inline bool launchesCooperatively() { return !isNvidiaBefore(600); }

}  // namespace __cudart
