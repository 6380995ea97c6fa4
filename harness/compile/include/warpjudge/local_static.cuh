// NVRTC refuses a local static that is initialised at run time. The judge rewrites its declaration
// as a call of __local_static, with a lambda whose type gives each variable its own storage.
#pragma once

template <class T>
struct __held {
  T value;
};

template <class Make>
__host_only auto& __local_static(Make make) {
  using Held = decltype(make());
  static_assert(__is_trivially_copyable(Held),
                "a local static has a copy constructor or destructor");
  alignas(Held) static unsigned char storage[sizeof(Held)];
  static bool is_made;
  if (!is_made) {
    const Held made = make();
    memcpy(storage, &made, sizeof(Held));
    is_made = true;
  }
  return reinterpret_cast<Held*>(storage)->value;
}
