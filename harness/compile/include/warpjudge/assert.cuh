// Has no guard, because NDEBUG may change between two inclusions.

#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)                     \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
#endif
