// Stand-ins for an atomic function, which a mutant calls as weak::plain<weak::Add>(address, value).
// Each returns the old value, and each can lose another thread's update.
namespace weak {

struct Add {
  template <class T>
  __device__ static T apply(T old, T value) {
    return old + value;
  }
};

struct Exch {
  template <class T>
  __device__ static T apply(T, T value) {
    return value;
  }
};

struct CAS {
  template <class T>
  __device__ static T apply(T old, T expected, T value) {
    return old == expected ? value : old;
  }
};

template <class To, class From>
__device__ To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From), "only atomics of 32 bits are weakened");
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class Update, class T, class... Values>
__device__ T plain(T* at, Values... values) {
  T old = *at;
  *at = Update::apply(old, T(values)...);
  return old;
}

template <class Update, class T, class... Values>
__device__ T through_volatile(T* at, Values... values) {
  volatile T* word = at;
  T old = *word;
  *word = Update::apply(old, T(values)...);
  return old;
}

template <class Update, class T, class... Values>
__device__ T load_then_store(T* at, Values... values) {
  T old = atomicAdd(at, T(0));
  atomicExch(at, Update::apply(old, T(values)...));
  return old;
}

template <class Update, class T, class... Values>
__device__ T swap_once(T* at, Values... values) {
  int* word = reinterpret_cast<int*>(at);
  int seen = atomicAdd(word, 0);
  T old = same_bits<T>(seen);
  atomicCAS(word, seen, same_bits<int>(Update::apply(old, T(values)...)));
  return old;
}

}  // namespace weak
