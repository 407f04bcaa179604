// The commands that read, write, copy, fill and map buffers.
#include "transfers.h"

using namespace __cl;

namespace {

constexpr size_t maxPatternBytes = 128;

cl_int checkRange(cl_mem buffer, size_t offset, size_t bytes) {
  if (offset <= buffer->bytes && bytes <= buffer->bytes - offset) return CL_SUCCESS;
  return fail(CL_INVALID_VALUE, "%zu bytes at offset %zu do not fit a buffer of %zu", bytes, offset, buffer->bytes);
}

cl_int checkHostAccess(cl_mem buffer, bool writes) {
  if ((buffer->flags & (CL_MEM_HOST_NO_ACCESS | (writes ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY))) == 0)
    return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "the buffer's flags forbid the host to %s it", writes ? "write" : "read");
}

struct Rows {
  char* first;
  size_t rowPitch;
  size_t slicePitch;
  HostMemory backing;  // of the whole buffer

  HostMemory backingAt(const char* row, size_t bytes) const { return backing.part(row - backing.device, bytes); }
  char* at(size_t row, size_t slice) const { return first + (row * rowPitch) + (slice * slicePitch); }
};

struct Transfer {
  Rows to;
  Rows from;
  size_t width;
  size_t height;
  size_t depth;

  void operator()() const {
    for (size_t slice = 0; slice < depth; ++slice) {
      for (size_t row = 0; row < height; ++row) copyRow(to.at(row, slice), from.at(row, slice));
    }
  }

  void copyRow(char* target, const char* source) const {
    if (to.backing.host == nullptr && from.backing.host == nullptr) return __ts_copy(target, source, width);
    const HostMemory read = from.backingAt(source, width);
    read.beforeDeviceReads();
    __ts_copy(target, source, width);
    if (target == read.host) read.afterUpdate();
    to.backingAt(target, width).afterDeviceWrote();
  }

  bool overlaps() const {
    for (size_t i = 0; i < height * depth; ++i) {
      for (size_t j = 0; j < height * depth; ++j) {
        const long distance = to.at(i % height, i / height) - from.at(j % height, j / height);
        if (size_t(distance < 0 ? -distance : distance) < width) return true;
      }
    }
    return false;
  }
};

cl_int checkKind(cl_mem object, bool isImage) {
  if ((object->image != nullptr) == isImage) return CL_SUCCESS;
  return fail(CL_INVALID_MEM_OBJECT, "the command needs %s", isImage ? "an image" : "a buffer, not an image");
}

cl_int locate(const Box& box, const size_t* region, bool writes, bool isForHost, Rows& rows) {
  if (box.origin == nullptr) return fail(CL_INVALID_VALUE, "the origin is null");
  rows.rowPitch = box.rowPitch != 0 ? box.rowPitch : region[0];
  rows.slicePitch = box.slicePitch != 0 ? box.slicePitch : region[1] * rows.rowPitch;
  if (rows.rowPitch < region[0] || rows.slicePitch < region[1] * rows.rowPitch) {
    return fail(CL_INVALID_VALUE, "a pitch is smaller than the region");
  }
  if (!box.isImage && box.slicePitch != 0 && box.slicePitch % rows.rowPitch != 0) {
    return fail(CL_INVALID_VALUE, "the slice pitch is no multiple of the row pitch");
  }
  const size_t offset = box.origin[0] + (box.origin[1] * rows.rowPitch) + (box.origin[2] * rows.slicePitch);
  if (box.buffer == nullptr) {
    rows.first = const_cast<char*>(static_cast<const char*>(box.hostPointer)) + offset;
    return box.hostPointer != nullptr ? CL_SUCCESS : fail(CL_INVALID_VALUE, "the host pointer is null");
  }
  const size_t span = region[0] + ((region[1] - 1) * rows.rowPitch) + ((region[2] - 1) * rows.slicePitch);
  if (const cl_int error = checkKind(box.buffer, box.isImage)) return error;
  if (const cl_int error = checkRange(box.buffer, offset, span)) return error;
  if (const cl_int error = isForHost ? checkHostAccess(box.buffer, writes) : CL_SUCCESS) return error;
  requireUnmapped(box.buffer, writes);
  rows.first = box.buffer->data + offset;
  rows.backing = box.buffer->hostMemory;
  return CL_SUCCESS;
}

// While a mapping for reading lasts, kernels cannot write. Null for other mappings, and for those of a sub-buffer.
long* counterOf(cl_mem buffer, bool writes) {
  if (writes || buffer->parent != nullptr) return nullptr;
  if (buffer->readMappings == nullptr) buffer->readMappings = keep(0L);
  return buffer->readMappings;
}

// Gives the old count. Mappings need not begin and end in the order in which they were enqueued.
long addTo(long* counter, long change) {
  return __ts_atomic(__TS_ADD, __TS_SCOPE_SYSTEM, __TS_RELAXED, counter, change, 0L);
}

}  // namespace

cl_int __cl::transfer(const Command& command, const Box& to, const Box& from, const size_t* region) {
  const bool isRectangle = command.type == CL_COMMAND_READ_BUFFER_RECT ||
                           command.type == CL_COMMAND_WRITE_BUFFER_RECT || command.type == CL_COMMAND_COPY_BUFFER_RECT;
  if (region == nullptr || (isRectangle && region[0] == 0) || region[1] == 0 || region[2] == 0) {
    return fail(CL_INVALID_VALUE, "the region is empty");
  }
  Transfer work{.width = region[0], .height = region[1], .depth = region[2]};
  if (const cl_int error = locate(to, region, true, from.buffer == nullptr, work.to)) return error;
  if (const cl_int error = locate(from, region, false, to.buffer == nullptr, work.from)) return error;
  if (to.buffer == nullptr)
    return from.isImage ? enqueue(command, "image read", work) : enqueue(command, "buffer read", work);
  if (from.buffer == nullptr)
    return to.isImage ? enqueue(command, "image write", work) : enqueue(command, "buffer write", work);
  if (to.buffer == from.buffer &&
      (work.to.rowPitch != work.from.rowPitch || work.to.slicePitch != work.from.slicePitch)) {
    return fail(CL_INVALID_VALUE, "a copy within one buffer has different pitches");
  }
  if (&to.buffer->whole() == &from.buffer->whole() && work.overlaps()) {
    return fail(CL_MEM_COPY_OVERLAP, "the source and the target of the copy overlap");
  }
  return to.isImage || from.isImage ? enqueue(command, "image copy", work) : enqueue(command, "buffer copy", work);
}

cl_int __cl::fill(const Command& command, const Box& to, const size_t* region, const void* pattern,
                  size_t patternBytes) {
  Rows rows;
  if (const cl_int error = locate(to, region, true, false, rows)) return error;
  void* copy = __ts_allocate(__TS_HOST, __TS_UNCHECKED, patternBytes, "a pattern");
  __builtin_memcpy(copy, pattern, patternBytes);
  const auto work = [=, bytes = region[0], height = region[1], depth = region[2]] {
    for (size_t i = 0; i < height * depth; ++i) {
      char* row = rows.at(i % height, i / height);
      if (bytes != 0) __ts_copy(row, copy, patternBytes);
      for (size_t done = patternBytes; done < bytes; done *= 2)
        __ts_copy(row + done, row, done < bytes - done ? done : bytes - done);
      rows.backingAt(row, bytes).afterDeviceWrote();
    }
    __ts_free(copy);
  };
  return to.isImage ? enqueue(command, "image fill", work) : enqueue(command, "buffer fill", work);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool isBlocking, size_t offset, size_t bytes,
                           void* to, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_READ_BUFFER, waitCount, waitList, event, isBlocking};
  if (const cl_int error = command.check(buffer)) return error;
  return transfer(command, {nullptr, to, Triple{}}, {buffer, nullptr, Triple{{offset}}}, Triple{{bytes, 1, 1}});
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool isBlocking, size_t offset, size_t bytes,
                            const void* from, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_WRITE_BUFFER, waitCount, waitList, event, isBlocking};
  if (const cl_int error = command.check(buffer)) return error;
  return transfer(command, {buffer, nullptr, Triple{{offset}}}, {nullptr, from, Triple{}}, Triple{{bytes, 1, 1}});
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset,
                           size_t bytes, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_COPY_BUFFER, waitCount, waitList, event};
  if (const cl_int error = command.check(from, to)) return error;
  return transfer(command, {to, nullptr, Triple{{toOffset}}}, {from, nullptr, Triple{{fromOffset}}},
                  Triple{{bytes, 1, 1}});
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool isBlocking, const size_t* origin,
                               const size_t* hostOrigin, const size_t* region, size_t rowPitch, size_t slicePitch,
                               size_t hostRowPitch, size_t hostSlicePitch, void* to, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_READ_BUFFER_RECT, waitCount, waitList, event, isBlocking};
  if (const cl_int error = command.check(buffer)) return error;
  return transfer(command, {nullptr, to, hostOrigin, hostRowPitch, hostSlicePitch},
                  {buffer, nullptr, origin, rowPitch, slicePitch}, region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool isBlocking, const size_t* origin,
                                const size_t* hostOrigin, const size_t* region, size_t rowPitch, size_t slicePitch,
                                size_t hostRowPitch, size_t hostSlicePitch, const void* from, cl_uint waitCount,
                                const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_WRITE_BUFFER_RECT, waitCount, waitList, event, isBlocking};
  if (const cl_int error = command.check(buffer)) return error;
  return transfer(command, {buffer, nullptr, origin, rowPitch, slicePitch},
                  {nullptr, from, hostOrigin, hostRowPitch, hostSlicePitch}, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* fromOrigin,
                               const size_t* toOrigin, const size_t* region, size_t fromRowPitch, size_t fromSlicePitch,
                               size_t toRowPitch, size_t toSlicePitch, cl_uint waitCount, const cl_event* waitList,
                               cl_event* event) {
  const Command command{queue, CL_COMMAND_COPY_BUFFER_RECT, waitCount, waitList, event};
  if (const cl_int error = command.check(from, to)) return error;
  return transfer(command, {to, nullptr, toOrigin, toRowPitch, toSlicePitch},
                  {from, nullptr, fromOrigin, fromRowPitch, fromSlicePitch}, region);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t patternBytes,
                           size_t offset, size_t bytes, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_FILL_BUFFER, waitCount, waitList, event};
  if (const cl_int error = command.check(buffer)) return error;
  if (const cl_int error = checkRange(buffer, offset, bytes)) return error;
  if (pattern == nullptr || patternBytes > maxPatternBytes || __builtin_popcountl(patternBytes) != 1 ||
      (offset | bytes) % patternBytes != 0) {
    return fail(CL_INVALID_VALUE, "a pattern's size is a power of 2 up to 128 that divides the offset and the size");
  }
  return fill(command, {buffer, nullptr, Triple{{offset}}}, Triple{{bytes, 1, 1}}, pattern, patternBytes);
}

// The program gets a copy, which the unmapping writes back and frees. That makes a later use of it an error.
// A device may hand out the buffer itself, so both ends of a mapping access the buffer as the host may between them.
void* __cl::map(const Command& command, cl_mem buffer, cl_map_flags flags, size_t offset, size_t bytes,
                cl_int* status) {
  if (const cl_int error = checkRange(buffer, offset, bytes)) return refuse(status, error);
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  if (bytes == 0 || (flags > (CL_MAP_READ | CL_MAP_WRITE) && !discards)) {
    return refuse(status, fail(CL_INVALID_VALUE, "%zu bytes cannot be mapped with the flags %#lx", bytes, flags));
  }
  const bool writes = flags != CL_MAP_READ;
  if (const cl_int error = checkHostAccess(buffer, writes)) return refuse(status, error);
  if (const cl_int error = (flags & CL_MAP_READ) != 0 ? checkHostAccess(buffer, false) : CL_SUCCESS) {
    return refuse(status, error);
  }
  _cl_mem& whole = buffer->whole();
  const size_t begin = buffer->origin + offset;
  for (const Mapping* other = whole.mappings; other != nullptr; other = other->next) {
    const size_t otherBegin = other->buffer->origin + other->offset;
    if ((writes || other->writes) && begin < otherBegin + other->bytes && otherBegin < begin + bytes) {
      return refuse(status, fail(CL_INVALID_OPERATION, "mappings overlap, and one of them is for writing"));
    }
  }

  const HostMemory backing = buffer->hostMemory.part(offset, bytes);
  const bool isFresh = backing.host == nullptr;
  char* pointer = isFresh ? static_cast<char*>(__ts_allocate(__TS_HOST, __TS_UNCHECKED, bytes, "")) : backing.host;
  whole.mappings = keep(Mapping{buffer, pointer, offset, bytes, writes, whole.mappings});
  enqueue(command, "buffer map", [=, from = buffer->data + offset, counter = counterOf(buffer, writes)] {
    if (discards) {
      __ts_forget(pointer, bytes);
    } else {
      backing.beforeDeviceReads();
      // Commands may be reading the host's memory, which a map leaves alone if it is up to date.
      if (isFresh || !haveSameBytes(pointer, from, bytes)) {
        __ts_copy(pointer, from, bytes);
        backing.afterUpdate();
      }
    }
    if (writes) __ts_forget(from, bytes);
    if (!writes && isFresh) __ts_protect(pointer, __TS_READ_ONLY, __TS_PRIVATE);
    if (counter != nullptr && addTo(counter, 1) == 0) __ts_protect(from, __TS_DEVICE_READ_ONLY, __TS_PRIVATE);
  });
  return deliver(status, pointer);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool isBlocking, cl_map_flags flags, size_t offset,
                         size_t bytes, cl_uint waitCount, const cl_event* waitList, cl_event* event, cl_int* status) {
  const Command command{queue, CL_COMMAND_MAP_BUFFER, waitCount, waitList, event, isBlocking};
  if (const cl_int error = command.check(buffer)) return refuse(status, error);
  if (const cl_int error = checkKind(buffer, false)) return refuse(status, error);
  return map(command, buffer, flags, offset, bytes, status);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* pointer, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  const Command command{queue, CL_COMMAND_UNMAP_MEM_OBJECT, waitCount, waitList, event};
  if (const cl_int error = command.check(buffer)) return error;
  _cl_mem& whole = buffer->whole();
  Mapping** link = &whole.mappings;
  while (*link != nullptr && ((*link)->buffer != buffer || (*link)->pointer != pointer)) link = &(*link)->next;
  if (*link == nullptr) return fail(CL_INVALID_VALUE, "the pointer is no mapping of the buffer");
  const Mapping mapping = **link;
  __ts_free(*link);
  *link = mapping.next;
  return enqueue(
      command, "buffer unmap",
      [mapping, to = buffer->data + mapping.offset, backing = buffer->hostMemory.part(mapping.offset, mapping.bytes),
       counter = counterOf(buffer, mapping.writes), flags = whole.flags] {
        if (mapping.writes) {
          __ts_copy(to, mapping.pointer, mapping.bytes);
          backing.afterUpdate();
        } else if (counter != nullptr && backing.host == nullptr) {
          __ts_free(copyOf(to, mapping.bytes));  // both sides were protected, so this need only race with writers
        } else {
          __ts_check(haveSameBytes(to, mapping.pointer, mapping.bytes), __TS_API_MISUSE,
                     "a region has been changed while it was mapped for reading");
        }
        if (backing.host == nullptr) __ts_free(mapping.pointer);
        if (counter != nullptr && addTo(counter, -1) == 1) applyAccessFlags(to, flags);
      });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* buffers,
                                  cl_mem_migration_flags flags, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* event) {
  const Command command{queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, waitCount, waitList, event};
  if (count == 0 || buffers == nullptr) return fail(CL_INVALID_VALUE, "there are no buffers to migrate");
  for (cl_uint i = 0; i < count; ++i) {
    if (const cl_int error = command.check(buffers[i])) return error;
  }
  if (flags > (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) {
    return fail(CL_INVALID_VALUE, "%#lx are no flags of a migration", flags);
  }
  if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0)
    __ts_unsupported("a migration that discards the contents");
  return enqueue(command, "migration", [] {});
}
