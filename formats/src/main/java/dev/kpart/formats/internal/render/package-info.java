/** Turns reports into text, JSON and CSV. Nothing here computes a result. */
@NullMarked
package dev.kpart.formats.internal.render;

import org.jspecify.annotations.NullMarked;
