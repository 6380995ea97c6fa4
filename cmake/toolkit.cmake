# Sets CUDAToolkit_ROOT. The build needs only the toolkit's headers, because its libraries are
# loaded at run time. CMake's own FindCUDAToolkit needs nvcc, which NVIDIA's wheels may lack.
find_path(CUDAToolkit_ROOT include/nvrtc.h
  HINTS ENV CUDAToolkit_ROOT ENV CUDA_HOME
  PATHS /usr/local/cuda /opt/cuda /usr
  NO_DEFAULT_PATH)
if(NOT EXISTS ${CUDAToolkit_ROOT}/include/nvrtc.h)
  message(FATAL_ERROR "No CUDA Toolkit found. Run scripts/setup, or set CUDAToolkit_ROOT.")
endif()
