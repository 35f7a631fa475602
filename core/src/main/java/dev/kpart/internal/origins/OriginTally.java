package dev.kpart.internal.origins;

import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import java.util.Arrays;

/** What the records of one origin add up to. */
final class OriginTally {
  /** So many keys prove any scheme, even on two partitions. */
  private static final int MOST_KEYS = 32;

  long records;
  long firstTime = Long.MAX_VALUE;
  long lastTime = -1;
  boolean transactional;
  ClientHint clientHint = ClientHint.NONE;

  long keyed;
  long misplaced;
  long lastMisplaced = -1;
  long surelyRight;
  long surelyRightDuringMisplacing;
  long firstSurelyRight = Long.MAX_VALUE;
  long lastSurelyRight = -1;

  /** The placements that miss any of its records, and those that miss a misplaced one. */
  long misfits;

  long misfitsOfMisplaced;

  /** A bit for each partition's number modulo 64. */
  long partitions;

  private int[] keyHashes = {};

  void add(RecordView record) {
    records++;
    if (record.time >= 0) {
      firstTime = Math.min(firstTime, record.time);
      lastTime = Math.max(lastTime, record.time);
    }
  }

  void add(RecordView record, Judge.Judgement judgement) {
    add(record);
    if (!judgement.keyed) {
      return;
    }
    keyed++;
    addKey(judgement.keyHash);
    misfits |= judgement.misfits;
    partitions |= 1L << record.partition;
    if (judgement.misplaced) {
      misplaced++;
      misfitsOfMisplaced |= judgement.misfits;
      lastMisplaced = Math.max(lastMisplaced, record.time);
    } else if (judgement.surelyRight) {
      surelyRight++;
      surelyRightDuringMisplacing += judgement.duringMisplacing ? 1 : 0;
      firstSurelyRight = Math.min(firstSurelyRight, record.time);
      lastSurelyRight = Math.max(lastSurelyRight, record.time);
    }
  }

  /** Notes a batch's producer. Of two hints, the later in their order is the more telling. */
  void addProducer(ClientHint hint, boolean inTransaction) {
    clientHint = hint.compareTo(clientHint) > 0 ? hint : clientHint;
    transactional |= inTransaction;
  }

  OriginTally merge(OriginTally other) {
    records += other.records;
    firstTime = Math.min(firstTime, other.firstTime);
    lastTime = Math.max(lastTime, other.lastTime);
    addProducer(other.clientHint, other.transactional);
    keyed += other.keyed;
    misplaced += other.misplaced;
    lastMisplaced = Math.max(lastMisplaced, other.lastMisplaced);
    surelyRight += other.surelyRight;
    surelyRightDuringMisplacing += other.surelyRightDuringMisplacing;
    firstSurelyRight = Math.min(firstSurelyRight, other.firstSurelyRight);
    lastSurelyRight = Math.max(lastSurelyRight, other.lastSurelyRight);
    misfits |= other.misfits;
    misfitsOfMisplaced |= other.misfitsOfMisplaced;
    partitions |= other.partitions;
    Arrays.stream(other.keyHashes).forEach(this::addKey);
    return this;
  }

  /** Returns how many distinct keys it has, or some number that is more than enough. */
  int keys() {
    return keyHashes.length;
  }

  private void addKey(int hash) {
    if (keyHashes.length == MOST_KEYS) {
      return;
    }
    for (int known : keyHashes) {
      if (known == hash) {
        return;
      }
    }
    keyHashes = Arrays.copyOf(keyHashes, keyHashes.length + 1);
    keyHashes[keyHashes.length - 1] = hash;
  }
}
