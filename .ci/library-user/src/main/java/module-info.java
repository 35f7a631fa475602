module example {
  requires dev.kpart;
}
