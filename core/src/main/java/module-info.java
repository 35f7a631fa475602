/** Where Kafka clients put keys, and what a change of partition count would do. */
module dev.kpart {
  requires static org.jspecify;

  exports dev.kpart;
  exports dev.kpart.audit;
  exports dev.kpart.plan;
}
