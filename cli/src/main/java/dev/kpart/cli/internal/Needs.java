package dev.kpart.cli.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** On a command or a mixin: flags that have no effect alone, of which {@link UnusedFlags} warns. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@interface Needs {
  String[] flags();

  /** Flags, or the labels of arguments. Those that a command lacks are left out. */
  String[] anyOf();
}
