/**
 * The one way to put on disk what does not fit in memory: for the key table, a migration and a
 * repair.
 */
@NullMarked
package dev.kpart.internal.spill;

import org.jspecify.annotations.NullMarked;
