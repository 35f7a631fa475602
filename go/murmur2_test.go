package kpart

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"
)

type vector struct {
	key                   []byte
	partitions, partition int32
}

// javaVectors reads what kafka-clients answered, from the file that the Java tests use.
func javaVectors(t *testing.T) []vector {
	t.Helper()
	table, err := os.ReadFile("../testdata/vectors/schemes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var vectors []vector
	for _, line := range strings.Split(string(table), "\n") {
		cell := strings.Split(line, "\t")
		if cell[0] != "murmur2" {
			continue
		}
		var v vector
		if v.key, err = hex.DecodeString(cell[1]); err != nil {
			t.Fatal(err)
		}
		if _, err = fmt.Sscan(cell[2]+" "+cell[3], &v.partitions, &v.partition); err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, v)
	}
	if len(vectors) < 700 {
		t.Fatalf("only %d vectors were read", len(vectors))
	}
	return vectors
}

func TestPartitionAgreesWithJava(t *testing.T) {
	for _, v := range javaVectors(t) {
		if got := Partition(v.key, v.partitions); got != v.partition {
			t.Errorf("key %x at %d partitions: got %d, Java gives %d", v.key, v.partitions, got, v.partition)
		}
	}
}

func TestMurmur2KeepsJavasSign(t *testing.T) {
	for key, want := range map[string]int32{"": 275646681, "kafka": -798503068, "pub-ROBksLeq-Ggy": -1 << 31} {
		if got := Murmur2([]byte(key)); got != want {
			t.Errorf("%q: got %d, Java gives %d", key, got, want)
		}
	}
}

func TestHash32AgreesSignedOrUnsignedAndInPieces(t *testing.T) {
	h := NewHash32()
	for _, v := range javaVectors(t) {
		h.Reset()
		h.Write(v.key[:len(v.key)/2])
		h.Sum32()
		h.Write(v.key[len(v.key)/2:])
		signed, unsigned := int32(h.Sum32())%v.partitions, int32(h.Sum32()%uint32(v.partitions))
		if signed != v.partition || unsigned != v.partition {
			t.Errorf("key %x at %d partitions: got %d and %d, Java gives %d", v.key, v.partitions, signed, unsigned, v.partition)
		}
	}
}

func TestSumAppendsBigEndian(t *testing.T) {
	h := NewHash32()
	h.Write([]byte("kafka"))
	if got := h.Sum([]byte{1}); !bytes.Equal(got, []byte{1, 0x50, 0x67, 0xcf, 0x64}) {
		t.Errorf("got %x", got)
	}
}

func TestNothingIsAllocated(t *testing.T) {
	key, h := []byte("customer-0000012345"), NewHash32()
	allocations := testing.AllocsPerRun(100, func() {
		h.Reset()
		h.Write(key)
		sink = Partition(key, 12) + int32(h.Sum32())
	})
	if allocations != 0 {
		t.Errorf("%v allocations for each key", allocations)
	}
}

func TestPartitionRejectsANegativeCount(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Partition([]byte("a"), -3)
}

func ExamplePartition() {
	fmt.Println(Partition([]byte("KH01"), 8))
	// Output: 6
}

var sink int32

func BenchmarkPartition(b *testing.B) {
	for _, size := range []int{8, 16, 36, 256} {
		keys := make([][]byte, 1024)
		for i := range keys {
			keys[i] = []byte(fmt.Sprintf("%0*d", size, i))
		}
		b.Run(fmt.Sprintf("%dB", size), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(size))
			for i := 0; i < b.N; i++ {
				sink += Partition(keys[i&1023], 12)
			}
		})
	}
}
