// Package kpart places keys on Kafka partitions exactly as the Java producer does.
package kpart

import (
	"encoding/binary"
	"hash"
)

const (
	seed       = 0x9747b28c
	multiplier = 0x5bd1e995

	// Java clears the sign bit. The absolute value would give other partitions.
	signMask = 0x7fffffff
)

// Murmur2 returns Kafka's 32-bit MurmurHash2 of key: the number that Java's
// Utils.murmur2 returns. It does not allocate.
func Murmur2(key []byte) int32 {
	h := seed ^ uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		k := binary.LittleEndian.Uint32(key) * multiplier
		k = (k ^ k>>24) * multiplier
		h = h*multiplier ^ k
	}
	if len(key) > 0 {
		for i, b := range key {
			h ^= uint32(b) << (8 * i)
		}
		h *= multiplier
	}
	h = (h ^ h>>13) * multiplier
	return int32(h ^ h>>15)
}

// Partition returns the partition that the Java producer picks for key. The
// count must include partitions that have no leader; below 1, it panics.
//
// A nil key is hashed like an empty one. Java spreads records without a key,
// so do not call Partition for those.
func Partition(key []byte, partitions int32) int32 {
	if partitions < 1 {
		panic("kpart: the partition count must be at least 1")
	}
	return (Murmur2(key) & signMask) % partitions
}

// NewHash32 returns a hash that makes Sarama agree with Java:
//
//	config.Producer.Partitioner = sarama.NewCustomHashPartitioner(kpart.NewHash32)
//
// Its sum is Murmur2 with the sign bit already cleared, so that it does not
// matter how a client treats negative hashes. Like any hash.Hash, it is for one
// goroutine at a time. It allocates only for a key longer than any before.
func NewHash32() hash.Hash32 {
	return new(digest)
}

// digest keeps the key, because murmur2 starts from the total length.
type digest struct {
	key []byte
}

func (d *digest) Write(p []byte) (int, error) {
	d.key = append(d.key, p...)
	return len(p), nil
}

func (d *digest) Sum32() uint32       { return uint32(Murmur2(d.key) & signMask) }
func (d *digest) Sum(b []byte) []byte { return binary.BigEndian.AppendUint32(b, d.Sum32()) }
func (d *digest) Reset()              { d.key = d.key[:0] }
func (d *digest) Size() int           { return 4 }
func (d *digest) BlockSize() int      { return 4 }
