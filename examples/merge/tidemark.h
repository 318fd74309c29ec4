// Tidemark's engine ABI, version 1, for C with no C library. Copy this file into
// your game and include it once. docs/abi.md says what each call must answer.
//
//   TM_CALL(advance) {                               // exports tidemark_advance
//     tick = tm_as_int(tm_get(request, "to"), 0);    // reads the request
//     tm_object("status");                           // writes the answer
//     tm_int("tick", tick);
//     tm_end();
//   }

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A request can hold a whole level, of up to 64 KB as JSON, or a whole state.
#ifndef TM_BUFFER_BYTES
#define TM_BUFFER_BYTES (256 << 10)
#endif

enum { TM_END, TM_NULL, TM_FALSE, TM_TRUE, TM_INT, TM_DECIMAL, TM_TEXT, TM_LIST, TM_OBJECT };

static uint8_t tm_request[TM_BUFFER_BYTES];
static struct {
  uint32_t length, code;
  uint8_t body[TM_BUFFER_BYTES];
} tm_answer;

// Writing the answer, which is an object. Inside a list, pass NULL as the name.

static inline void tm_byte(uint8_t byte) {
  if (tm_answer.code != 0) return;
  if (tm_answer.length == TM_BUFFER_BYTES) __builtin_trap();
  tm_answer.body[tm_answer.length++] = byte;
}

static inline void tm_varint(uint64_t n) {
  for (; n >= 0x80; n >>= 7) tm_byte(n | 0x80);
  tm_byte(n);
}

static inline void tm_string(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  tm_byte(TM_TEXT);
  tm_varint(length);
  while (*text) tm_byte(*text++);
}

static inline void tm_name(const char *name) {
  if (name) tm_string(name);
}

static inline void tm_bool(const char *name, bool value) { tm_name(name), tm_byte(value ? TM_TRUE : TM_FALSE); }
static inline void tm_text(const char *name, const char *text) { tm_name(name), tm_string(text); }
static inline void tm_list(const char *name) { tm_name(name), tm_byte(TM_LIST); }
static inline void tm_object(const char *name) { tm_name(name), tm_byte(TM_OBJECT); }
static inline void tm_end(void) { tm_byte(TM_END); }

static inline void tm_int(const char *name, int64_t n) {
  tm_name(name);
  tm_byte(TM_INT);
  tm_varint((uint64_t)n << 1 ^ (uint64_t)(n >> 63));
}

// tm_refuse replaces the answer by a refusal, after which writing does nothing.
// The message reads "field: cause".
static inline void tm_refuse(const char *field, const char *cause) {
  if (tm_answer.code != 0) return;
  tm_answer.length = 0;
  while (*field) tm_byte(*field++);
  tm_byte(':'), tm_byte(' ');
  while (*cause) tm_byte(*cause++);
  tm_answer.code = 1;
}

static inline bool tm_refused(void) { return tm_answer.code != 0; }

// Reading the request. A value that is not there is NULL, which every function takes.

typedef const uint8_t *tm_value;

static inline uint64_t tm_read_varint(tm_value *at) {
  uint64_t n = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *(*at)++;
    n |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return n;
  }
}

static inline tm_value tm_after(tm_value at) {
  uint8_t tag = *at++;
  if (tag >= TM_LIST) {
    while (*at != TM_END) at = tm_after(at);
    return at + 1;
  }
  uint64_t n = tag >= TM_INT ? tm_read_varint(&at) : 0;
  return at + (tag == TM_TEXT ? n : tag == TM_DECIMAL);
}

static inline bool tm_is(tm_value value, const char *text) {
  if (!value || *value++ != TM_TEXT) return false;
  for (uint64_t n = tm_read_varint(&value); n > 0; n--) {
    if (!*text || *value++ != (uint8_t)*text++) return false;
  }
  return !*text;
}

static inline tm_value tm_get(tm_value object, const char *name) {
  if (!object || *object != TM_OBJECT) return NULL;
  for (tm_value at = object + 1; *at != TM_END; at = tm_after(tm_after(at))) {
    if (tm_is(at, name)) return tm_after(at);
  }
  return NULL;
}

static inline tm_value tm_item(tm_value list, int index) {
  if (!list || *list++ != TM_LIST) return NULL;
  for (; index > 0 && *list != TM_END; index--) list = tm_after(list);
  return *list == TM_END ? NULL : list;
}

static inline bool tm_as_bool(tm_value value) { return value && *value == TM_TRUE; }

static inline int64_t tm_as_int(tm_value value, int64_t fallback) {
  if (!value || *value++ != TM_INT) return fallback;
  uint64_t n = tm_read_varint(&value);
  return (int64_t)(n >> 1) ^ -(int64_t)(n & 1);
}

// tm_seed reads the seed of a start request.
static inline uint64_t tm_seed(tm_value request) {
  tm_value digits = tm_get(request, "seed") + 2;
  uint64_t seed = 0;
  for (int i = 0; i < 16; i++) seed = seed << 4 | (digits[i] <= '9' ? digits[i] - '0' : digits[i] - 'a' + 10);
  return seed;
}

// Listing the state. With `from` NULL these write a field, and otherwise they read
// it from there, so one function serves both tidemark_state and tidemark_restore.

static inline void tm_read_in(tm_value value, const char *name, int64_t *p, int64_t low, int64_t high) {
  int64_t n = tm_as_int(value, INT64_MIN);
  if (n < low || n > high) tm_refuse(name, "missing or out of range");
  else *p = n;
}

static inline void tm_field(tm_value from, const char *name, int64_t *p, int64_t low, int64_t high) {
  if (from) tm_read_in(tm_get(from, name), name, p, low, high);
  else tm_int(name, *p);
}

static inline void tm_fields(tm_value from, const char *name, int64_t *items, int count, int64_t low, int64_t high) {
  if (!from) tm_list(name);
  for (int i = 0; i < count; i++) {
    if (from) tm_read_in(tm_item(tm_get(from, name), i), name, &items[i], low, high);
    else tm_int(NULL, items[i]);
  }
  if (!from) tm_end();
}

// The exports.

__attribute__((export_name("tidemark_abi"))) uint32_t tidemark_abi(void) { return 1; }

__attribute__((export_name("tidemark_buffer"))) void *tidemark_buffer(uint32_t size) {
  if (size > TM_BUFFER_BYTES) __builtin_trap();
  return tm_request;
}

#define TM_CALL(name)                                                                     \
  static void tm_call_##name(tm_value request);                                           \
  __attribute__((export_name("tidemark_" #name))) void *tidemark_##name(uint32_t size) {  \
    tm_answer.length = tm_answer.code = 0;                                                \
    tm_object(NULL);                                                                      \
    tm_call_##name(size ? tm_request : NULL);                                             \
    tm_end();                                                                             \
    return &tm_answer;                                                                    \
  }                                                                                       \
  static void tm_call_##name(__attribute__((unused)) tm_value request)
