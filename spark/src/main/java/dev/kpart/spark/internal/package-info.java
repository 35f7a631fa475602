/** The audit as a Spark job: core's analysis, with the shards in an RDD. */
@NullMarked
package dev.kpart.spark.internal;

import org.jspecify.annotations.NullMarked;
