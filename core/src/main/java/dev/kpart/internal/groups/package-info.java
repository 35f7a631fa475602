/** What a group is at one moment, and which groups read a topic. */
@NullMarked
package dev.kpart.internal.groups;

import org.jspecify.annotations.NullMarked;
