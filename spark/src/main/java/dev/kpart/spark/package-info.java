/** kpart's schemes for Spark SQL. */
@NullMarked
package dev.kpart.spark;

import org.jspecify.annotations.NullMarked;
