// expect: verified
// args: -DN=8000
// N kernels on one in-order queue, each with an event that is released at once.
#include <CL/cl.h>
int main(void) {
  const char* src = "kernel void k(global int* x) { x[get_global_id(0)] = 1; }";
  cl_platform_id p;
  cl_device_id d;
  clGetPlatformIDs(1, &p, 0);
  clGetDeviceIDs(p, CL_DEVICE_TYPE_GPU, 1, &d, 0);
  cl_context c = clCreateContext(0, 1, &d, 0, 0, 0);
  cl_command_queue q = clCreateCommandQueueWithProperties(c, d, 0, 0);
  cl_program g = clCreateProgramWithSource(c, 1, &src, 0, 0);
  clBuildProgram(g, 1, &d, "", 0, 0);
  cl_kernel k = clCreateKernel(g, "k", 0);
  cl_mem m = clCreateBuffer(c, CL_MEM_READ_WRITE, 256, 0, 0);
  size_t n = 64;
  clSetKernelArg(k, 0, sizeof m, &m);
  for (int i = 0; i < N; ++i) {
    cl_event e;
    clEnqueueNDRangeKernel(q, k, 1, 0, &n, 0, 0, 0, &e);
    clReleaseEvent(e);
  }
  clFinish(q);
  clReleaseMemObject(m);
  clReleaseKernel(k);
  clReleaseProgram(g);
  clReleaseCommandQueue(q);
  clReleaseContext(c);
}
