//! A sweep spread over processes.
