@NullMarked
package dev.kpart.internal.groups;

import org.jspecify.annotations.NullMarked;
