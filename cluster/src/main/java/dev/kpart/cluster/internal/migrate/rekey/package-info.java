/** Gives a migration's records another key: a field, or one spelling for all. */
@NullMarked
package dev.kpart.cluster.internal.migrate.rekey;

import org.jspecify.annotations.NullMarked;
