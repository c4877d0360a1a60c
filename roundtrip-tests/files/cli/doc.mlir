// RUN: koine doc func.return
// RUN: not koine doc func.retrun
// RUN: not koine doc unrealized_conversion_cast
// RUN: not koine doc nothing-like-it
