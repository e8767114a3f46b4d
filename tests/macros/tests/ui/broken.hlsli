float fade() {
    return distanse(1, 2);
}
