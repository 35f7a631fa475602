package dev.kpart.internal.hash;

/** Jenkins' lookup3 (2006) as Azure Event Hubs uses it: both results folded into a short. */
final class Lookup3 {
  private Lookup3() {}

  static int of(byte[] array, int offset, int length) {
    if (length == 0) {
      return 0;
    }
    int end = offset + length;
    int a = 0xdeadbeef + length;
    int b = a;
    int c = a;
    for (int i = offset; ; i += 12) {
      a += LittleEndian.getPadded(array, i, end);
      b += LittleEndian.getPadded(array, i + 4, end);
      c += LittleEndian.getPadded(array, i + 8, end);
      if (end - i <= 12) {
        return last(a, b, c);
      }
      a = mixed(a, c, 4);
      c += b;
      b = mixed(b, a, 6);
      a += c;
      c = mixed(c, b, 8);
      b += a;
      a = mixed(a, c, 16);
      c += b;
      b = mixed(b, a, 19);
      a += c;
      c = mixed(c, b, 4);
      b += a;
    }
  }

  private static int last(int a, int b, int c) {
    int c1 = settled(c, b, 14);
    int a1 = settled(a, c1, 11);
    int b1 = settled(b, a1, 25);
    int c2 = settled(c1, b1, 16);
    int b2 = settled(b1, settled(a1, c2, 4), 14);
    return (short) (b2 ^ settled(c2, b2, 24));
  }

  private static int mixed(int word, int with, int bits) {
    return (word - with) ^ Integer.rotateLeft(with, bits);
  }

  private static int settled(int word, int with, int bits) {
    return (word ^ with) - Integer.rotateLeft(with, bits);
  }
}
