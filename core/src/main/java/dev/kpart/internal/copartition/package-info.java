/** Whether two topics put equal keys on equal partition numbers. */
@NullMarked
package dev.kpart.internal.copartition;

import org.jspecify.annotations.NullMarked;
