// A CRC-32 and a 64-bit hash of each block of bytes, in a packed record.
typedef struct __attribute__((packed)) {
  uchar set_bits;
  uint crc;
  ulong hash;
} Digest;

kernel void checksum(global const uchar *bytes, global Digest *digests, uint length) {
  uint table[16];
  for (uint nibble = 0; nibble < 16; nibble++) {
    table[nibble] = nibble;
    for (int bit = 0; bit < 4; bit++)
      table[nibble] = table[nibble] >> 1 ^ (table[nibble] & 1 ? 0xEDB88320u : 0);
  }
  uint crc = ~0u;
  ulong hash = 1;
  global const uchar *next = bytes + get_global_id(0) * length, *end = next + length;
  for (; next != end; next++) {
    crc = crc >> 4 ^ table[(crc ^ *next) & 15];
    crc = crc >> 4 ^ table[(crc ^ *next >> 4) & 15];
    hash = (hash << 13 | hash >> 51) * 0x9E3779B97F4A7C15ul + mul_hi(hash, (ulong)crc << 32);
  }
  digests[get_global_id(0)] = (Digest){popcount(hash), ~crc, hash};
}
