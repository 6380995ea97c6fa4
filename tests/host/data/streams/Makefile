streams: main.cu per_thread.o
	nvcc -Xlinker -export-dynamic main.cu per_thread.o -o streams

per_thread.o: per_thread.cpp
	nvcc -DCUDA_API_PER_THREAD_DEFAULT_STREAM -c per_thread.cpp
