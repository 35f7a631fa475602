package dev.kpart.audit;

/** Whether a consumer group reads each key's records in order. The worst comes last. */
public enum GroupState {
  /** No key has unread records in two partitions. */
  CLEAR,
  /** A key has unread records in two partitions, or two writers are still active. */
  AT_RISK,
  /** It has read a key's newer record and not yet an older one. */
  REORDERED
}
