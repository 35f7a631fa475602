/**
 * What a migration saves in Kafka. Field names are the saved JSON's: a change that an older release
 * could misread needs a new {@code State.VERSION}, and every older version must still open.
 */
@NullMarked
package dev.kpart.cluster.internal.migrate.state;

import org.jspecify.annotations.NullMarked;
