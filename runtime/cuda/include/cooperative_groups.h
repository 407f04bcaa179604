// Cooperative groups: the grid, the cluster, the block, tiles and sets of lanes. Only `sync` orders memory.
#pragma once

#include "model/clusters.h"
#include "model/warps.h"

#ifdef __HIP_PLATFORM_AMD__
#define __TURNSTILE_SCOPE(name)
#else
#include "model/scoped/standard_atomics.h"

#define __TURNSTILE_SCOPE(name) static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_##name;

#define _COOPERATIVE_GROUPS_H_
#define _CG_CPP11_FEATURES
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#define _CG_HAS_GRID_GROUP
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define _CG_HAS_MATCH_COLLECTIVE
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
#endif
#endif

extern "C" __device__ void __cudaSyncWideTile(unsigned size);
extern "C" __device__ void __cudaSyncCluster();
// Only cluster_group calls it, so that other programs have no barrier of a cluster in their code.
__TURNSTILE_DEVICE unsigned __cudaBlocksOfClusterGroup() { return __clusterSizeInBlocks(); }

namespace cooperative_groups {

namespace details {

enum class Kind { Lanes, WideTile, Block, Cluster, Grid };

__TURNSTILE_DEVICE unsigned long long blocksInGrid() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
__TURNSTILE_DEVICE unsigned long long blockRank() {
  return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

#if __TS_WARP_SIZE == 64
using Lanes = unsigned long long;
#else
using Lanes = unsigned;
#endif
inline constexpr Lanes allLanes = ~Lanes(0);

__TURNSTILE_DEVICE unsigned countOf(Lanes lanes) { return __builtin_popcountg(lanes); }
__TURNSTILE_DEVICE unsigned rankAmong(Lanes lanes) { return countOf(lanes & ((Lanes(1) << __cudart::lane()) - 1)); }

// The first `count` lanes of the caller's tile of that size.
__TURNSTILE_DEVICE Lanes lanesOfTile(unsigned size, unsigned count) {
  return size >= warpSize && count >= warpSize ? allLanes : ((Lanes(1) << count) - 1) << (__cudart::lane() & -size);
}

__TURNSTILE_DEVICE void syncGrid() {
  __ts_check(__ts_locate(__TS_COOPERATIVE), __TS_API_MISUSE,
             "the grid synchronises, but its launch is not cooperative");
  __ts_barrier(__TS_SCOPE_DEVICE, __TS_FENCE_ALL);
}

__TURNSTILE_DEVICE unsigned tilesIn(unsigned long long threads, unsigned size) { return (threads + size - 1) / size; }

// In a tile of several warps: the threads for which `isSender` holds each give a value for their warp, and all call
// `read` with the values of the tile's warps. As in NVIDIA's code, all wait for each other, and that orders memory.
template <unsigned Size, class Value, class Read>
__TURNSTILE_DEVICE Value exchangeAmongWarps(bool isSender, const Value& value, Read read) {
  alignas(Value) __shared__ __TS_ZEROED char bytes[sizeof(Value[1024 / warpSize])];
  Value* ofWarps = reinterpret_cast<Value*>(bytes);
  if (isSender) ofWarps[__cudart::rankInBlock() / warpSize] = value;
  __cudaSyncWideTile(Size);
  const Value result = read(ofWarps + (__cudart::rankInBlock() & -Size) / warpSize);
  __cudaSyncWideTile(Size);
  return result;
}

// Any thread of the group may be the one. The first and the last are tried.
template <class Group>
__TURNSTILE_DEVICE unsigned long long chosenRank(const Group& group) {
  return group.size() == 1 || __ts_choose_once("the thread of invoke_one", 2) == 0 ? 0 : group.size() - 1;
}

}  // namespace details

// Any group, known only at run time.
class thread_group {
 public:
  __TURNSTILE_SCOPE(device)

  __TURNSTILE_DEVICE thread_group(details::Kind kind, details::Lanes members) : kind_(kind), members_(members) {}

  __TURNSTILE_DEVICE void sync() const {
    switch (kind_) {
      case details::Kind::Lanes: return __syncwarp(members_);
      case details::Kind::WideTile: return __cudaSyncWideTile(members_);
      case details::Kind::Block: return __ts_barrier(__TS_SCOPE_BLOCK, __TS_FENCE_ALL);
      case details::Kind::Cluster:
        return __ts_program_calls("__cudaBlocksOfClusterGroup") ? __cudaSyncCluster() : void();
      case details::Kind::Grid: return details::syncGrid();
    }
  }
  __TURNSTILE_DEVICE unsigned long long num_threads() const {
    if (kind_ == details::Kind::Lanes) return details::countOf(members_);
    if (kind_ == details::Kind::WideTile) return members_;
    if (kind_ == details::Kind::Cluster) return __cudart::threadsInBlock() * members_;
    return __cudart::threadsInBlock() * (kind_ == details::Kind::Grid ? details::blocksInGrid() : 1);
  }
  __TURNSTILE_DEVICE unsigned long long size() const { return num_threads(); }
  __TURNSTILE_DEVICE unsigned long long thread_rank() const {
    if (kind_ == details::Kind::Lanes) return details::rankAmong(members_);
    if (kind_ == details::Kind::WideTile) return __cudart::rankInBlock() % members_;
    if (__ts_program_calls("__cudaBlocksOfClusterGroup") && kind_ == details::Kind::Cluster)
      return __cudart::rankInBlock() + __cudart::threadsInBlock() * __ts_locate(__TS_CLUSTER_RANK);
    return __cudart::rankInBlock() +
           __cudart::threadsInBlock() * (kind_ == details::Kind::Grid ? details::blockRank() : 0);
  }

  __TURNSTILE_DEVICE details::Lanes __lanes() const {
    return kind_ == details::Kind::Lanes ? members_ : details::allLanes;
  }

  // Where the threads of a collective copy show that they agree on it. It orders no memory.
  __TURNSTILE_DEVICE void __agreeOnCopy(const void* to, const void* from, size_t bytes) const {
    if (kind_ == details::Kind::Block) return __ts_barrier(__TS_SCOPE_BLOCK, 0, to, from, bytes);
    int agreed = 1;
    for (const size_t argument : {size_t(to), size_t(from), bytes}) {
      if (agreed) __match_all_sync(__lanes(), argument, &agreed);
    }
    __ts_check(agreed, __TS_BARRIER_DIVERGENCE, "the threads of a group call memcpy_async with different arguments");
  }

 private:
  details::Kind kind_;
  details::Lanes members_;  // a mask of lanes, the size of a wide tile, or the blocks of a cluster
};

class thread_block : public thread_group {
 public:
  __TURNSTILE_SCOPE(block)

  __TURNSTILE_DEVICE thread_block() : thread_group(details::Kind::Block, 0) {}

  static __TURNSTILE_DEVICE void sync() { __ts_barrier(__TS_SCOPE_BLOCK, __TS_FENCE_ALL); }
  static __TURNSTILE_DEVICE unsigned thread_rank() { return __cudart::rankInBlock(); }
  static __TURNSTILE_DEVICE unsigned num_threads() { return __cudart::threadsInBlock(); }
  static __TURNSTILE_DEVICE unsigned size() { return num_threads(); }
  static __TURNSTILE_DEVICE dim3 thread_index() { return threadIdx; }
  static __TURNSTILE_DEVICE dim3 group_index() { return blockIdx; }
  static __TURNSTILE_DEVICE dim3 dim_threads() { return blockDim; }
  static __TURNSTILE_DEVICE dim3 group_dim() { return blockDim; }

  struct arrival_token {
    unsigned long phase;
  };
  static __TURNSTILE_DEVICE arrival_token barrier_arrive() { return {__ts_arrive(splitBarrier(), size(), 1)}; }
  static __TURNSTILE_DEVICE void barrier_wait(arrival_token&& token) { __ts_await_phase(splitBarrier(), token.phase); }

 private:
  static __TURNSTILE_DEVICE unsigned long* splitBarrier() {
    __shared__ __TS_ZEROED unsigned long counter;
    return &counter;
  }
};

class grid_group : public thread_group {
 public:
  __TURNSTILE_DEVICE grid_group() : thread_group(details::Kind::Grid, 0) {}

  static __TURNSTILE_DEVICE void sync() { details::syncGrid(); }
  static __TURNSTILE_DEVICE bool is_valid() { return __ts_locate(__TS_COOPERATIVE); }
  static __TURNSTILE_DEVICE unsigned long long block_rank() { return details::blockRank(); }
  static __TURNSTILE_DEVICE unsigned long long num_blocks() { return details::blocksInGrid(); }
  static __TURNSTILE_DEVICE dim3 block_index() { return blockIdx; }
  static __TURNSTILE_DEVICE dim3 dim_blocks() { return gridDim; }
  static __TURNSTILE_DEVICE dim3 group_dim() { return gridDim; }
  static __TURNSTILE_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static __TURNSTILE_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static __TURNSTILE_DEVICE unsigned long long num_threads() { return num_blocks() * __cudart::threadsInBlock(); }
  static __TURNSTILE_DEVICE unsigned long long size() { return num_threads(); }
  static __TURNSTILE_DEVICE unsigned long long thread_rank() {
    return __cudart::rankInBlock() + __cudart::threadsInBlock() * block_rank();
  }

  static __TURNSTILE_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static __TURNSTILE_DEVICE dim3 cluster_index() { return __clusterIdx(); }
  static __TURNSTILE_DEVICE unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
  static __TURNSTILE_DEVICE unsigned long long cluster_rank() {
    const dim3 index = cluster_index();
    const dim3 size = dim_clusters();
    return (1ULL * index.z * size.y + index.y) * size.x + index.x;
  }

  // These are not modelled.
  using arrival_token = unsigned;
  __device__ arrival_token barrier_arrive() const;
  __device__ void barrier_wait(arrival_token&& token) const;
};

class cluster_group : public thread_group {
 public:
  __TURNSTILE_DEVICE cluster_group() : thread_group(details::Kind::Cluster, __cudaBlocksOfClusterGroup()) {}

  struct arrival_token {};
  static __TURNSTILE_DEVICE arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static __TURNSTILE_DEVICE void barrier_wait(arrival_token&& /*token*/ = {}) { __cluster_barrier_wait(); }
  static __TURNSTILE_DEVICE void sync() { barrier_wait(barrier_arrive()); }

  static __TURNSTILE_DEVICE unsigned query_shared_rank(const void* pointer) {
    return __cluster_query_shared_rank(pointer);
  }
  template <class Element>
  static __TURNSTILE_DEVICE Element* map_shared_rank(Element* pointer, int block) {
    return static_cast<Element*>(__cluster_map_shared_rank(pointer, block));
  }

  static __TURNSTILE_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __TURNSTILE_DEVICE dim3 dim_blocks() { return __clusterDim(); }
  static __TURNSTILE_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __TURNSTILE_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __TURNSTILE_DEVICE dim3 thread_index() {
    const dim3 block = block_index();
    return {block.x * blockDim.x + threadIdx.x, block.y * blockDim.y + threadIdx.y, block.z * blockDim.z + threadIdx.z};
  }
  static __TURNSTILE_DEVICE dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return {blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z};
  }
  static __TURNSTILE_DEVICE unsigned thread_rank() {
    return __cudart::rankInBlock() + __cudart::threadsInBlock() * block_rank();
  }
  static __TURNSTILE_DEVICE unsigned num_threads() { return num_blocks() * __cudart::threadsInBlock(); }
  static __TURNSTILE_DEVICE unsigned size() { return num_threads(); }
};

// A group that is one of several parts of its parent.
class __part : public thread_group {
 public:
  __TURNSTILE_SCOPE(block)

  __TURNSTILE_DEVICE __part(details::Kind kind, details::Lanes members, unsigned rank, unsigned count)
      : thread_group(kind, members), rank_(rank), count_(count) {}

  __TURNSTILE_DEVICE unsigned meta_group_rank() const { return rank_; }
  __TURNSTILE_DEVICE unsigned meta_group_size() const { return count_; }

 private:
  unsigned rank_;
  unsigned count_;
};

class coalesced_group : public __part {
 public:
  explicit __TURNSTILE_DEVICE coalesced_group(details::Lanes lanes, unsigned rank = 0, unsigned count = 1)
      : __part(details::Kind::Lanes, lanes, rank, count) {}

  __TURNSTILE_DEVICE void sync() const { __syncwarp(__lanes()); }
  __TURNSTILE_DEVICE unsigned thread_rank() const { return details::rankAmong(__lanes()); }
  __TURNSTILE_DEVICE unsigned num_threads() const { return details::countOf(__lanes()); }
  __TURNSTILE_DEVICE unsigned size() const { return num_threads(); }

  // On NVIDIA's devices only a whole warp wraps a rank around. In a smaller group, one past its size names no lane.
  template <class Value>
  __TURNSTILE_DEVICE Value shfl(Value value, unsigned rank) const {
    if (__ts_is_amd() || isWholeWarp()) rank %= size();
    details::Lanes lanes = __lanes();
    for (; rank > 0 && lanes != 0; --rank) lanes &= lanes - 1;
    return __cudart::valueOfLane(__lanes(), value, __builtin_ctzg(lanes, 64));
  }
  template <class Value>
  __TURNSTILE_DEVICE Value shfl_up(Value value, unsigned distance) const {
    if (isWholeWarp()) return __shfl_up_sync(details::allLanes, value, distance);
    return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
  }
  template <class Value>
  __TURNSTILE_DEVICE Value shfl_down(Value value, unsigned distance) const {
    if (isWholeWarp()) return __shfl_down_sync(details::allLanes, value, distance);
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }
  // A member that has left, or was never there, counts as a vote against.
  __TURNSTILE_DEVICE int any(int vote) const { return __ballot_sync(__lanes(), vote) != 0; }
  __TURNSTILE_DEVICE int all(int vote) const { return __ballot_sync(__lanes(), vote) == __lanes(); }
  __TURNSTILE_DEVICE details::Lanes ballot(int vote) const { return ranksOf(__ballot_sync(__lanes(), vote)); }
  template <class Value>
  __TURNSTILE_DEVICE details::Lanes match_any(Value value) const {
    return ranksOf(__match_any_sync(__lanes(), value));
  }
  template <class Value>
  __TURNSTILE_DEVICE details::Lanes match_all(Value value, int& allEqual) const {
    return ranksOf(__match_all_sync(__lanes(), value, &allEqual));
  }

 private:
  __TURNSTILE_DEVICE bool isWholeWarp() const { return __lanes() == details::allLanes; }
  __device__ details::Lanes ranksOf(details::Lanes chosen) const {
    details::Lanes ranks = 0;
    for (details::Lanes lanes = __lanes(), rank = 0; lanes != 0; lanes &= lanes - 1, ++rank) {
      ranks |= (chosen >> __builtin_ctzg(lanes) & 1) << rank;
    }
    return ranks;
  }
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public __part {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two");
  static constexpr bool isWide = Size > warpSize;

 public:
  __TURNSTILE_DEVICE thread_block_tile(unsigned rank, unsigned count)
      : __part(isWide ? details::Kind::WideTile : details::Kind::Lanes, isWide ? Size : __lanes(), rank, count) {}

  static __TURNSTILE_DEVICE void sync() { isWide ? __cudaSyncWideTile(Size) : __syncwarp(__lanes()); }
  static __TURNSTILE_DEVICE unsigned thread_rank() { return __cudart::rankInBlock() % Size; }
  static __TURNSTILE_ANYWHERE constexpr unsigned num_threads() { return Size; }
  static __TURNSTILE_ANYWHERE constexpr unsigned size() { return Size; }

  template <class Value>
  static __TURNSTILE_DEVICE Value shfl(Value value, int rank) {
    if constexpr (isWide) {
      __ts_check(unsigned(rank) < Size, __TS_API_MISUSE, "a tile of %d threads has no rank %d", Size, rank);
      return details::exchangeAmongWarps<Size>(thread_rank() == rank, value,
                                               [&](const Value* ofWarps) { return ofWarps[rank / warpSize]; });
    } else {
      return __shfl_sync(mask(), value, rank, Size);
    }
  }
  template <class Value>
  static __TURNSTILE_DEVICE Value shfl_up(Value value, unsigned distance) {
    return __shfl_up_sync(mask(), value, distance, Size);
  }
  template <class Value>
  static __TURNSTILE_DEVICE Value shfl_down(Value value, unsigned distance) {
    return __shfl_down_sync(mask(), value, distance, Size);
  }
  template <class Value>
  static __TURNSTILE_DEVICE Value shfl_xor(Value value, unsigned bits) {
    return __shfl_xor_sync(mask(), value, bits, Size);
  }
  static __TURNSTILE_DEVICE int any(int vote) {
    const int inWarp = __ballot_sync(__lanes(), vote) != 0;
    return __foldWarps(inWarp, [](int x, int y) { return x | y; });
  }
  static __TURNSTILE_DEVICE int all(int vote) {
    const int inWarp = __ballot_sync(__lanes(), vote) == __lanes();
    return __foldWarps(inWarp, [](int x, int y) { return x & y; });
  }
  static __TURNSTILE_DEVICE details::Lanes ballot(int vote) { return ranksOf(__ballot_sync(mask(), vote)); }
  template <class Value>
  static __TURNSTILE_DEVICE details::Lanes match_any(Value value) {
    return ranksOf(__match_any_sync(mask(), value));
  }
  template <class Value>
  static __TURNSTILE_DEVICE details::Lanes match_all(Value value, int& allEqual) {
    return ranksOf(__match_all_sync(mask(), value, &allEqual));
  }

  static __TURNSTILE_DEVICE details::Lanes __lanes() { return details::lanesOfTile(Size, Size); }

  // Combines what the last lanes of the tile's first `count` warps hold. The operation gets the later part first.
  template <class Value, class Operation>
  static __TURNSTILE_DEVICE Value __foldWarps(Value value, Operation&& operation, unsigned count = Size / warpSize) {
    if constexpr (isWide) {
      return details::exchangeAmongWarps<Size>(__cudart::lane() == warpSize - 1, value, [&](const Value* ofWarps) {
        Value total = ofWarps[0];
        for (unsigned warp = 1; warp < count; ++warp) total = operation(Value(ofWarps[warp]), total);
        return total;
      });
    } else {
      return value;
    }
  }

 private:
  // NVIDIA's wider tiles lack the functions that call this.
  static __TURNSTILE_DEVICE details::Lanes mask() {
    if (isWide) __ts_unsupported("this collective in a tile that is wider than a warp");
    return __lanes();
  }
  static __TURNSTILE_DEVICE details::Lanes ranksOf(details::Lanes lanes) { return lanes >> (__cudart::lane() & -Size); }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  using thread_block_tile<Size, void>::thread_block_tile;
};

template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

__TURNSTILE_DEVICE grid_group this_grid() { return {}; }
__TURNSTILE_DEVICE cluster_group this_cluster() { return {}; }
__TURNSTILE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize>
__TURNSTILE_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>& /*scratch*/) {
  return {};
}
__TURNSTILE_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
__TURNSTILE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
__TURNSTILE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {unsigned(parent.thread_rank() / Size), details::tilesIn(parent.size(), Size)};
}

__TURNSTILE_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  __ts_check(size - 1 < warpSize && (size & (size - 1)) == 0, __TS_API_MISUSE,
             "the size of a tile must be a power of two up to %d, but is %d", warpSize, size);
  const unsigned rank = parent.thread_rank() / size;
  const unsigned count = details::tilesIn(parent.size(), size);
  details::Lanes remaining = parent.__lanes();
  if (remaining == details::allLanes) {
    const unsigned long long rest = parent.size() - rank * size;
    return coalesced_group(details::lanesOfTile(size, rest < size ? rest : size), rank, count);
  }
  details::Lanes lanes = 0;
  for (unsigned member = 0; remaining != 0; remaining &= remaining - 1, ++member) {
    if (member / size == rank) lanes |= remaining & -remaining;
  }
  return coalesced_group(lanes, rank, count);
}

template <class Group, class Label>
__TURNSTILE_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  const details::Lanes lanes = __match_any_sync(parent.__lanes(), (unsigned long long)label);
  const details::Lanes leaders = __ballot_sync(parent.__lanes(), details::rankAmong(lanes) == 0);
  return coalesced_group(lanes, details::countOf(leaders & ((lanes & -lanes) - 1)), details::countOf(leaders));
}

template <class Group>
__TURNSTILE_DEVICE coalesced_group binary_partition(const Group& parent, bool side) {
  const details::Lanes lanes = __match_any_sync(parent.__lanes(), int(side));
  const bool split = lanes != parent.__lanes();
  return coalesced_group(lanes, split && side, split ? 2 : 1);
}

template <class Group>
__TURNSTILE_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
__TURNSTILE_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__TURNSTILE_DEVICE auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__TURNSTILE_DEVICE auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__TURNSTILE_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == details::chosenRank(group)) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__TURNSTILE_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  decltype(function(static_cast<Arguments&&>(arguments)...)) result{};
  const unsigned chosen = details::chosenRank(group);
  if (group.thread_rank() == chosen) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, chosen);
}

}  // namespace cooperative_groups

#undef __TURNSTILE_SCOPE
