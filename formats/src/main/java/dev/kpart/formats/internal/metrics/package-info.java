/** Reports as Prometheus metrics. No key, nor anything else from a record, is ever a label. */
@NullMarked
package dev.kpart.formats.internal.metrics;

import org.jspecify.annotations.NullMarked;
